"""Everything about Redis: `site` as one of several workers. It needs the `redis` extra."""
