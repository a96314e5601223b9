// Wrong: recursion overflows in Java.
import java.util.*;

class Solution {
    static final List<Integer> lengths = new ArrayList<>();
    boolean[][][] seen;

    int follow(String[] grid, int y, int x, int heading) {
        int rows = grid.length, cols = grid[0].length(), length = 0;
        if (!seen[y][x][heading]) {
            seen[y][x][heading] = true;
            heading = (heading + "SR L".indexOf(grid[y].charAt(x))) % 4;
            y = (y + rows + (heading - 1) % 2) % rows;
            x = (x + cols + (2 - heading) % 2) % cols;
            length = 1 + follow(grid, y, x, heading);
        }
        return length;
    }

    public int[] solution(String[] grid) {
        seen = new boolean[grid.length][grid[0].length()][4];
        for (int y = 0; y < grid.length; y++)
            for (int x = 0; x < grid[0].length(); x++)
                for (int heading = 0; heading < 4; heading++)
                    if (!seen[y][x][heading]) lengths.add(follow(grid, y, x, heading));
        return lengths.stream().mapToInt(length -> length).sorted().toArray();
    }
}
