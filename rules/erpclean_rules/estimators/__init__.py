"""ID3, the BP network, naive Bayes, PCA and clustering, on arrays."""
