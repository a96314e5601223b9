// Wrong: the border is off by one.
#include <string>
#include <vector>

using namespace std;

bool visit[52][52];
char cells[52][52];
int rows, cols, removed;

void flood(int y, int x) {
    if (y < 0 || x < 0 || y > rows + 1 || x > cols || visit[y][x]) return;
    visit[y][x] = true;
    if (cells[y][x]) return;
    flood(y - 1, x), flood(y + 1, x), flood(y, x - 1), flood(y, x + 1);
}

int solution(vector<string> storage, vector<string> requests) {
    rows = storage.size(), cols = storage[0].size();
    for (int y = 0; y < rows; y++) storage[y].copy(&cells[y + 1][1], cols);
    for (const string &request : requests) {
        for (auto &row : visit) for (bool &flag : row) flag = false;
        flood(0, 0);
        for (int y = 1; y <= rows; y++)
            for (int x = 1; x <= cols; x++)
                if (cells[y][x] == request[0] && (visit[y][x] || request.size() == 2))
                    cells[y][x] = 0, removed++;
    }
    return rows * cols - removed;
}
