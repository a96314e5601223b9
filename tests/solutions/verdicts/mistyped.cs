class Solution {
    int[] solution(string[] grid) {
        return 1;
    }
}
