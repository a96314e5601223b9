// Reads a grid from each line, and prints the mean nanoseconds of a call in each of many passes.
using System;
using System.Diagnostics;
using System.Linq;

static class Loop {
    static void Main() {
        var grids = Console.In.ReadToEnd().Trim().Split('\n').Select(line => line.Split(' ')).ToArray();
        for (var all = Stopwatch.StartNew(); all.ElapsedMilliseconds < 1000;) {
            var pass = Stopwatch.StartNew();
            foreach (var grid in grids) new Solution().solution(grid);
            Console.WriteLine(pass.Elapsed.Ticks * 100 / grids.Length);
        }
    }
}
