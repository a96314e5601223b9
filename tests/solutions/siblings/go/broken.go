package beams

func unfinished(
