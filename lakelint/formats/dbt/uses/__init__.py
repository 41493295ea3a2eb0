"""The ways in which a dbt project uses a table or a macro that its jobs do not show.

Only `lakelint unused` asks. These modules go by names, so they find more uses than there are.
"""
