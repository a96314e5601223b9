/* No includes, no prototype, no type, and the wrong kind of pointer. */
time = 8;
int *solution(char **grid, int grid_len) {
    long *answer = malloc(sizeof *answer);
    *answer = twice(time);
    bool is_printed = puts("[4]");
    return answer;
}
twice(n) { return 2 * n; }
int main(void) { return 1; }
