// Returns the same list whenever it can, spoils its arguments, and prints.
import java.util.*;

class Solution {
    static Map<Integer, int[]> answers = new HashMap<>();

    public int[] solution(String[] grid) {
        int rows = grid.length, cols = grid[0].length();
        boolean[] seen = new boolean[4 * rows * cols];
        List<Integer> lengths = new ArrayList<>();
        for (int start = 0; start < seen.length; start++) {
            int length = 0;
            for (int at = start; !seen[at]; length++) {
                seen[at] = true;
                int y = at / 4 / cols, x = at / 4 % cols;
                int heading = (at + "SR L".indexOf(grid[y].charAt(x))) % 4;
                at = 4 * ((y + rows + (heading - 1) % 2) % rows * cols + (x + cols + (2 - heading) % 2) % cols) + heading;
            }
            if (length > 0) lengths.add(length);
        }
        System.out.println(grid[0] = "X");
        Collections.sort(lengths);
        int[] answer = answers.computeIfAbsent(lengths.size(), int[]::new);
        Arrays.setAll(answer, lengths::get);
        return answer;
    }
}
