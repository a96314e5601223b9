func solve() {}
