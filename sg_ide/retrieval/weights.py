WEIGHTS = {"file_text": 3.0, "best_symbols": 3.0, "symbol_text": 3.0}
