class Solution {
    List<Integer> solution(String[] grid) {
        Sytem.out.println();
    }
}
