class Solution {
    int[] solution(string[] grid) {
        for (int row = 0;; row++) System.Console.Write(grid[row].Length + grid[row]);
    }
}
