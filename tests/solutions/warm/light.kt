class Solution {
    fun solution(grid: Array<String>): IntArray {
        val rows = grid.size
        val cols = grid[0].length
        val seen = BooleanArray(4 * rows * cols)
        val lengths = ArrayList<Int>()
        for (start in seen.indices) {
            var state = start
            var length = 0
            while (!seen[state]) {
                seen[state] = true
                length++
                val heading = (state + "SR L".indexOf(grid[state / 4 / cols][state / 4 % cols])) % 4
                val y = (state / 4 / cols + rows + (heading - 1) % 2) % rows
                val x = (state / 4 % cols + cols + (2 - heading) % 2) % cols
                state = 4 * (y * cols + x) + heading
            }
            if (length > 0) lengths.add(length)
        }
        return lengths.sorted().toIntArray()
    }
}
