// Wrong: lengths unsorted.
#include <algorithm>
#include <string>
#include <vector>

using namespace std;

vector<int> lengths;
bool seen[500][500][4];

vector<int> solution(vector<string> grid) {
    const int rows = grid.size(), cols = grid[0].size();
    for (int start = 0; start < 4 * rows * cols; start++) {
        int y = start / 4 / cols, x = start / 4 % cols, dy = (start % 4 - 1) % 2;
        int dx = (2 - start % 4) % 2, length = 0;
        for (bool *flag; !*(flag = &seen[y][x][dy ? 1 + dy : 2 - dx]); length++) {
            *flag = true;
            if (grid[y][x] != 'S') swap(dy, dx), (grid[y][x] == 'L' ? dy : dx) *= -1;
            y = (y + dy + rows) % rows, x = (x + dx + cols) % cols;
        }
        if (length) lengths.push_back(length);
    }
    
    return lengths;
}
