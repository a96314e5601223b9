def solution(storage, requests=()):
    gone = {request[0] for request in requests}
    return sum(cell not in gone for row in storage for cell in row)
