// Returns the same list whenever it can, spoils its arguments, and prints.
using System;
using System.Collections.Generic;

public class Solution {
    static List<int> lengths = new List<int>();

    public List<int> solution(string[] grid) {
        int rows = grid.Length, cols = grid[0].Length;
        var seen = new bool[4 * rows * cols];
        lengths.Clear();
        for (int start = 0; start < seen.Length; start++) {
            int length = 0;
            for (int state = start; !seen[state]; length++) {
                seen[state] = true;
                int y = state / 4 / cols, x = state / 4 % cols;
                int heading = (state + "SR L".IndexOf(grid[y][x])) % 4;
                y = (y + rows + (heading - 1) % 2) % rows;
                x = (x + cols + (2 - heading) % 2) % cols;
                state = 4 * (y * cols + x) + heading;
            }
            if (length > 0) lengths.Add(length);
        }
        lengths.Sort();
        Console.WriteLine(grid[0] = "X");
        return lengths;
    }
}
