#include <absent.h>
