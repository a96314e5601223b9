int *sixteen(void);
