domain: sales
ownership:
  business_owner: {group: sales-analytics}
slo:
  freshness:
    silver: {max_delay_minutes: 60}
    gold: {max_delay_minutes: 240}
compliance:
  risk_triggers: [pii]
