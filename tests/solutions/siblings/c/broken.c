int *sixteen(
