enum { SIDE = 52 };
extern char cells[SIDE][SIDE], reached[SIDE][SIDE];
void flood(int y, int x);
