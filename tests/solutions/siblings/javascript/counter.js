let count = 14;
exports.next = () => ++count;
