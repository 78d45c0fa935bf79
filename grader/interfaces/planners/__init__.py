"""Parts whose algorithm is handed a model: `questions` says what is asked, `part` judges it."""
