// Reads a grid from each line, and prints the mean nanoseconds of a call in each of many passes.
#include <chrono>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>
using namespace std;
using namespace std::chrono;

vector<int> solution(vector<string> grid);

int main() {
    vector<vector<string>> grids;
    for (string line; getline(cin, line);) {
        istringstream rows(line);
        grids.emplace_back(istream_iterator<string>(rows), istream_iterator<string>());
    }
    for (const auto first = steady_clock::now(); steady_clock::now() - first < 1s;) {
        const auto start = steady_clock::now();
        for (const auto &grid : grids) solution(grid);
        cout << nanoseconds(steady_clock::now() - start).count() / grids.size() << '\n';
    }
}
