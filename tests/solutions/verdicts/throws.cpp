#include <string>
#include <vector>
std::vector<int> solution(std::vector<std::string> grid) {
    return {grid.at(99)[0]};
}
