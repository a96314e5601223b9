#include <algorithm>
#include <string>
#include <vector>
using namespace std;

vector<int> solution(vector<string> grid) {
    const int rows = grid.size(), cols = grid[0].size();
    vector<char> seen(4 * rows * cols);
    vector<int> lengths;
    for (int start = 0; start < 4 * rows * cols; start++) {
        int length = 0;
        for (int at = start; !seen[at]; length++) {
            seen[at] = 1;
            const int y = at / 4 / cols, x = at / 4 % cols;
            const int heading = (at + (grid[y][x] == 'R') + 3 * (grid[y][x] == 'L')) % 4;
            at = 4 * ((y + rows + (heading - 1) % 2) % rows * cols + (x + cols + (2 - heading) % 2) % cols) + heading;
        }
        if (length) lengths.push_back(length);
    }
    sort(lengths.begin(), lengths.end());
    return lengths;
}
