import java.util.*;

class Solution {
    static volatile int sink;

    static void spin() {
        for (int i = 0; i < 100000; i++) sink = sink * 3 + 1;
    }

    public int solution(String[] storage, String[] requests) {
        spin();
        int cols = storage[0].length() + 2, left = storage.length * (cols - 2);
        char[] cells = new char[(storage.length + 2) * cols];
        for (int y = 0; y < storage.length; y++) storage[y].getChars(0, cols - 2, cells, (y + 1) * cols + 1);
        for (String request : requests) {
            boolean[] reached = new boolean[cells.length];
            for (Deque<Integer> queue = new ArrayDeque<>(List.of(0)); !queue.isEmpty();) {
                int at = queue.poll();
                if (at < 0 || at >= cells.length || reached[at]) continue;
                reached[at] = true;
                if (cells[at] == 0) queue.addAll(List.of(at - cols, at - 1, at + 1, at + cols));
            }
            for (int at = 0; at < cells.length; at++)
                if (cells[at] == request.charAt(0) && (reached[at] || request.length() == 2)) {
                    cells[at] = 0;
                    left--;
                }
        }
        return left;
    }
}
