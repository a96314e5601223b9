int *sixteen(void) {
    static int answer = 16;
    return &answer;
}
int main(void) { return 0; }
