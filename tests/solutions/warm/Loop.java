import java.io.*;

/** Reads a grid from each line, and prints the mean nanoseconds of a call in each of many passes. */
class Loop {
    static int[] last;

    public static void main(String[] arguments) {
        String[][] grids = new BufferedReader(new InputStreamReader(System.in))
                               .lines().map(line -> line.split(" ")).toArray(String[][]::new);
        for (long first = System.nanoTime(); System.nanoTime() - first < 3e9;) {
            long start = System.nanoTime();
            for (String[] grid : grids) last = new Solution().solution(grid);
            System.out.println((System.nanoTime() - start) / grids.length);
        }
    }
}
