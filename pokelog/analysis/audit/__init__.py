"""The audit: measurements that show whether a judge can be trusted."""
