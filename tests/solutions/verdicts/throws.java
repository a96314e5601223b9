class Solution {
    int[] solution(String[] grid) {
        return new int[-1];
    }
}
