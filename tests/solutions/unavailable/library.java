import absent.Thing;
