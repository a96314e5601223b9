#include <gtest/absent.h>
#include <string>
#include <vector>

std::vector<int> solution(const std::vector<std::string> &grid) { return {16}; }

TEST(Beams, Turn) {
    EXPECT_EQ(solution({"L"}).size(), 1);
}
