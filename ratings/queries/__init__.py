from ratings.queries.ledger import export_for, ratings_of

__all__ = ["export_for", "ratings_of"]
