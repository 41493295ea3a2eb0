{% macro get_base_dates(start_date=none, end_date=none, n_dateparts=none, datepart="day") %}
  select {{ dbt_date._of("get_base_dates", none, start_date, end_date, n_dateparts) }} as date_{{ datepart }}
{% endmacro %}

{# Older versions lack a few of these columns. #}
{% macro get_date_dimension(start_date, end_date) %}
  select {% for name in "
    date_day prior_date_day next_date_day prior_year_date_day prior_year_over_year_date_day
    day_of_week day_of_week_iso day_of_week_name day_of_week_name_short day_of_month day_of_year
    week_start_date week_end_date prior_year_week_start_date prior_year_week_end_date week_of_year
    iso_week_start_date iso_week_end_date prior_year_iso_week_start_date
    prior_year_iso_week_end_date iso_week_of_year iso_year_week prior_year_week_of_year
    prior_year_iso_week_of_year month_of_year month_name month_name_short month_start_date
    month_end_date prior_year_month_start_date prior_year_month_end_date quarter_of_year
    quarter_start_date quarter_end_date year_number year_start_date year_end_date
  ".split() %}{{ dbt_date._of(name, none, start_date, end_date) }} as {{ name }}{{ "," if not loop.last }} {% endfor %}
{% endmacro %}

{# A value that is worked out from the SQL in `date`, if any. Further arguments are no SQL. #}
{% macro _of(name, date) -%}
  computed('{{ name }}{% for each in varargs if each is not none %} {{ each | replace("'", "") }}{% endfor %}'
  {{- ", " ~ date if date }})
{%- endmacro %}

{% macro date_part(datepart, date) %}computed('date_part', '{{ datepart }}', {{ date }}){% endmacro %}
{% macro now(tz=none) %}{{ dbt_date._of("now", none, tz) }}{% endmacro %}
{% macro today(tz=none) %}{{ dbt_date._of("today", none, tz) }}{% endmacro %}
{% macro last_week(tz=none) %}{{ dbt_date._of("last_week", none, tz) }}{% endmacro %}
{% macro next_week(tz=none) %}{{ dbt_date._of("next_week", none, tz) }}{% endmacro %}
{% macro last_month(tz=none) %}{{ dbt_date._of("last_month", none, tz) }}{% endmacro %}
{% macro next_month(tz=none) %}{{ dbt_date._of("next_month", none, tz) }}{% endmacro %}
{% macro last_month_number(tz=none) %}{{ dbt_date._of("last_month_number", none, tz) }}{% endmacro %}
{% macro next_month_number(tz=none) %}{{ dbt_date._of("next_month_number", none, tz) }}{% endmacro %}
{% macro yesterday(date=none, tz=none) %}{{ dbt_date._of("yesterday", date, tz) }}{% endmacro %}
{% macro tomorrow(date=none, tz=none) %}{{ dbt_date._of("tomorrow", date, tz) }}{% endmacro %}
{% macro week_start(date=none, tz=none) %}{{ dbt_date._of("week_start", date, tz) }}{% endmacro %}
{% macro week_end(date=none, tz=none) %}{{ dbt_date._of("week_end", date, tz) }}{% endmacro %}
{% macro week_of_year(date=none, tz=none) %}{{ dbt_date._of("week_of_year", date, tz) }}{% endmacro %}
{% macro iso_week_start(date=none, tz=none) %}{{ dbt_date._of("iso_week_start", date, tz) }}{% endmacro %}
{% macro iso_week_end(date=none, tz=none) %}{{ dbt_date._of("iso_week_end", date, tz) }}{% endmacro %}
{% macro iso_week_of_year(date=none, tz=none) %}{{ dbt_date._of("iso_week_of_year", date, tz) }}{% endmacro %}
{% macro n_days_ago(n, date=none, tz=none) %}{{ dbt_date._of("n_days_ago", date, n, tz) }}{% endmacro %}
{% macro n_days_away(n, date=none, tz=none) %}{{ dbt_date._of("n_days_away", date, n, tz) }}{% endmacro %}
{% macro n_weeks_ago(n, tz=none) %}{{ dbt_date._of("n_weeks_ago", none, n, tz) }}{% endmacro %}
{% macro n_weeks_away(n, tz=none) %}{{ dbt_date._of("n_weeks_away", none, n, tz) }}{% endmacro %}
{% macro n_months_ago(n, tz=none) %}{{ dbt_date._of("n_months_ago", none, n, tz) }}{% endmacro %}
{% macro n_months_away(n, tz=none) %}{{ dbt_date._of("n_months_away", none, n, tz) }}{% endmacro %}
{% macro day_name(date, short=true, language=none) %}{{ dbt_date._of("day_name", date, short, language) }}{% endmacro %}
{% macro month_name(date, short=true, language=none) %}{{ dbt_date._of("month_name", date, short, language) }}{% endmacro %}
{% macro day_of_month(date) %}{{ dbt_date._of("day_of_month", date) }}{% endmacro %}
{% macro day_of_year(date) %}{{ dbt_date._of("day_of_year", date) }}{% endmacro %}
{% macro iso_year_week(date) %}{{ dbt_date._of("iso_year_week", date) }}{% endmacro %}
{% macro to_unixtimestamp(timestamp) %}{{ dbt_date._of("to_unixtimestamp", timestamp) }}{% endmacro %}
{% macro round_timestamp(timestamp) %}{{ dbt_date._of("round_timestamp", timestamp) }}{% endmacro %}
{% macro day_of_week(date, isoweek=true) %}{{ dbt_date._of("day_of_week", date, isoweek) }}{% endmacro %}
{% macro convert_timezone(column, target_tz=none, source_tz=none) %}{{ dbt_date._of("convert_timezone", column, target_tz or '', source_tz) }}{% endmacro %}
{% macro from_unixtimestamp(epochs, format="seconds") %}{{ dbt_date._of("from_unixtimestamp", epochs, format) }}{% endmacro %}
{% macro periods_since(date_col, period_name="day", tz=none) %}{{ dbt_date._of("periods_since", date_col, period_name, tz) }}{% endmacro %}
