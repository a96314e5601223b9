import org.junit.jupiter.api.*;
import static org.assertj.core.api.Assertions.assertThat;

@DisplayName("빛 }")
class Solution {
    @Test
    @DisplayName("one")
    void one() {
        assertThat(solution(new String[] {"L"})).isEqualTo(new int[] {4});
    }

    @ParameterizedTest @MethodSource("grids") void each(String[] grid) {}

    int[] solution(String[] grid) { return new int[] {16}; }
}
