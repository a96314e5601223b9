#include "answer.h"

int solution(const char *storage[], size_t storage_len, const char *requests[],
             size_t requests_len) {
    return containers_left(storage, storage_len, requests, requests_len);
}
