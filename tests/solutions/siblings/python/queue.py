raise SystemExit("a solution of another problem")
