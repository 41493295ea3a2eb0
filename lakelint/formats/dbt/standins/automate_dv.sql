{# Staging adds columns in four rounds, and each round can read what the earlier ones added. #}
{% macro stage(
    include_source_columns=none, source_model=none, hashed_columns=none, derived_columns=none,
    null_columns=none, ranked_columns=none
) %}
  {% set derived, filled, hashed, ranked = {}, {}, {}, {} %}
  {% for name, given in (derived_columns or {}).items() %}
    {% set parts = [] %}
    {% for part in automate_dv._listed(given.source_column if given is mapping else given) %}
      {% if part[:1] == "!" %}{% do parts.append("'" ~ part[1:] ~ "'") %}
      {% else %}{% do parts.append(adapter.quote(part) if given is mapping and given.escape else part) %}{% endif %}
    {% endfor %}
    {% do derived.update({name: parts[0] if parts | length == 1 else dbt.concat(parts)}) %}
  {% endfor %}
  {% for kind, names in (null_columns or {}).items() %}
    {% for name in automate_dv._listed(names) %}
      {% do filled.update({name ~ "_ORIGINAL": name, name: "computed('" ~ kind ~ "', " ~ name ~ ")"}) %}
    {% endfor %}
  {% endfor %}
  {% for name, given in (hashed_columns or {}).items() %}
    {% if given is mapping and given.exclude_columns %}
      {% do hashed.update({name: automate_dv._hash([unknown], given.columns)}) %}
    {% else %}
      {% do hashed.update({name: automate_dv._hash(given.columns, given.is_hashdiff) if given is mapping else automate_dv._hash(given)}) %}
    {% endif %}
  {% endfor %}
  {% for name, given in (ranked_columns or {}).items() %}
    {% set order = [] %}
    {% for key in automate_dv._listed(given.order_by) %}
      {% do order.append(key.items() | first | join(" ") if key is mapping else key) %}
    {% endfor %}
    {% do ranked.update({name: ("dense_rank" if given.dense_rank else "rank") ~ "() over (partition by "
      ~ automate_dv._listed(given.partition_by) | join(", ") ~ " order by " ~ order | join(", ") ~ ")"}) %}
  {% endfor %}

  {% set added = [] %}
  with round_0 as (select * from {{ automate_dv._relation(source_model) }})
  {% set rounds = [derived, filled, hashed, ranked] | select | list %}
  {% for round in rounds %}
    , round_{{ loop.index }} as (
      select lakelint_columns(null, '', '', ''
        {%- for name in round %}, '{{ name }}'{% endfor %})
        {% for name, value in round.items() %}, {{ value }} as {{ name }}{% do added.append(name) %}{% endfor %}
      from round_{{ loop.index0 }})
  {% endfor %}
  select {{ "*" if include_source_columns is none or include_source_columns else added | unique | join(", ") }} from round_{{ rounds | length }}
{% endmacro %}

{% macro hash(columns=none, alias=none, is_hashdiff=false, columns_to_escape=none) %}
  {{ automate_dv._hash(columns, is_hashdiff) }} as {{ alias }}
{% endmacro %}

{% macro prefix(columns, prefix_str, alias_target="source") %}
  {% for column in automate_dv._listed(columns) %}
    {{ prefix_str }}.{{ column["alias" if alias_target == "target" else "source_column"] if column is mapping else column }}
    {{ "," if not loop.last }}
  {% endfor %}
{% endmacro %}

{# The tables of a vault. Each takes the named columns from its stages. #}

{% macro hub(src_pk, src_nk, src_extra_columns, src_ldts, src_source, source_model) %}
  {{ automate_dv._table(source_model, [src_pk, src_nk, src_extra_columns, src_ldts, src_source]) }}
{% endmacro %}

{% macro link(src_pk, src_fk, src_extra_columns, src_ldts, src_source, source_model) %}
  {{ automate_dv._table(source_model, [src_pk, src_fk, src_extra_columns, src_ldts, src_source]) }}
{% endmacro %}

{% macro nh_link(src_pk, src_fk, src_payload, src_extra_columns, src_eff, src_ldts, src_source, source_model) %}
  {{ automate_dv._table(source_model, [src_pk, src_fk, src_payload, src_extra_columns, src_eff, src_ldts, src_source]) }}
{% endmacro %}

{% macro t_link() %}{{ automate_dv.nh_link(*varargs, **kwargs) }}{% endmacro %}

{% macro sat(src_pk, src_hashdiff, src_payload, src_extra_columns, src_eff, src_ldts, src_source, source_model) %}
  {{ automate_dv._table(source_model, [src_pk, src_hashdiff, src_payload, src_extra_columns, src_eff, src_ldts, src_source]) }}
{% endmacro %}

{% macro ma_sat(
    src_pk, src_cdk, src_hashdiff, src_payload, src_extra_columns, src_eff, src_ldts, src_source, source_model
) %}
  {{ automate_dv._table(source_model, [src_pk, src_cdk, src_payload, src_extra_columns, src_hashdiff, src_eff, src_ldts, src_source]) }}
{% endmacro %}

{% macro eff_sat(
    src_pk, src_dfk, src_sfk, src_extra_columns, src_start_date, src_end_date, src_eff, src_ldts,
    src_source, source_model
) %}
  {{ automate_dv._table(source_model, [src_pk, src_dfk, src_sfk, src_extra_columns, src_start_date, src_end_date, src_eff, src_ldts, src_source]) }}
{% endmacro %}

{% macro ref_table(src_pk, src_extra_columns, src_ldts, src_source, source_model) %}
  {{ automate_dv._table(source_model, [src_pk, src_extra_columns, src_ldts, src_source]) }}
{% endmacro %}

{# `groups` holds columns, lists of them, renamings, and payloads that say which columns to leave out. #}
{% macro _table(source_model, groups) %}
  {% set items, taken, rest = [], [], [] %}
  {% for group in groups %}
    {% for column in automate_dv._listed(group) %}
      {% if column is not mapping %}
        {% do items.append(column) %}{% do taken.append(column) %}
      {% elif column.source_column %}
        {% do items.append(column.source_column ~ " as " ~ column.alias) %}{% do taken.append(column.source_column) %}
      {% elif column.exclude_columns | lower == "true" %}
        {% do rest.append(true) %}{% do taken.extend(automate_dv._listed(column.columns)) %}
      {% else %}
        {% do items.extend(automate_dv._listed(column.columns)) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {% for model in automate_dv._listed(source_model) %}
    {% set stage = automate_dv._relation(model) %}
    select {{ items | join(", ") }} {% if rest %}, {{ dbt_utils.star(stage, except=taken) }}{% endif %}
    from {{ stage }} {{ "union all" if not loop.last }}
  {% endfor %}
{% endmacro %}

{% macro _hash(columns, options=false) -%}
  computed('hash {{ (options or "") | replace("'", "") }}', {{ automate_dv._listed(columns) | join(", ") }})
{%- endmacro %}

{% macro _relation(model) %}
  {{ return(source(*(model.items() | first)) if model is mapping else ref(model)) }}
{% endmacro %}

{% macro _listed(given) %}
  {{ return([] if not given else [given] if given is string or given is mapping else given) }}
{% endmacro %}
