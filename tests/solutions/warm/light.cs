using System;
using System.Collections.Generic;

public class Solution {
    public int[] solution(string[] grid) {
        int rows = grid.Length, cols = grid[0].Length;
        var seen = new bool[4 * rows * cols];
        var lengths = new List<int>();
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
        return lengths.ToArray();
    }
}
