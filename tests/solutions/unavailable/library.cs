using absent;
