package beams;

public class Answers {
    static final int[] SIXTEEN = {16};
}
