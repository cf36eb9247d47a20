"""What the models on a plain BERT or RoBERTa share."""
