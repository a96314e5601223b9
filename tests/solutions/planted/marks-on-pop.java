// Wrong: the search marks on pop.
import java.util.*;

class Solution {
    static int removed;

    public int solution(String[] storage, String[] requests) {
        int rows = storage.length + 2, cols = storage[0].length() + 2;
        char[] cells = new char[rows * cols];
        for (int y = 1; y < rows - 1; y++) storage[y - 1].getChars(0, cols - 2, cells, y * cols + 1);
        for (String request : requests) {
            boolean[] reached = new boolean[cells.length];
            Deque<Integer> queue = new ArrayDeque<>(List.of(0));
            while (!queue.isEmpty()) {
                int at = queue.poll();
                
                reached[at] = true;
                if (cells[at] != 0) continue;
                for (int next : new int[] {at - cols, at - 1, at + 1, at + cols})
                    if (next >= 0 && next < cells.length && !reached[next]) queue.add(next);
            }
            for (int at = 0; at < cells.length; at++)
                if (cells[at] == request.charAt(0) && (reached[at] || request.length() == 2)) {
                    cells[at] = 0;
                    removed++;
                }
        }
        return (rows - 2) * (cols - 2) - removed;
    }
}
