static class Answers {
    public static int[] Sixteen = {16};
}
