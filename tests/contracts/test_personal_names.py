"""The names are model-labelled."""

import pytest

from lakelint.checks.contracts.personal_names import personal_kind
from tests.contracts.linting import codes, contract

PERSONAL = """
applicant_surname contactPhone1 emailAddress2 customeremail BILLINGADDRESS addr1 ADDR_LINE2
delivery_postcode mobile mobileNo phone_e164 tel_home employee_name nameOnCard mothers_maiden_name
birthDate:date BIRTH_DT:timestamp year_of_birth:int passportNum ssn_last4 tax_identification_number
drivers_licence license_plate number_plate acct_nbr aba_routing_number card_expiry_date:date cvv2
ipv6_address last_login_ip device_mac patient_mrn religion home_latitude:double approved_by_email
store_manager_phone business_email fathers_name witness_name author_display_name ship_to_name
card_exp_date:date shipping_address_latitude:double MOB_NO
SSN__c Home_Phone__pc x__billingstreet__c email_to ethnicity_desc gender_type ssn_legacy birthdate
dob_v2 student_email_google email_for_invoices name_of_customer assigned_to_name cc_emails phones
home_addresses races customer_initials sales_rep_name mgr_email asstprincipalemail phone_number:long
"""
IMPERSONAL = """
email_status email_domain emails_sent:int email_verified:boolean phone_type phone_country_code
phone_verified_at:timestamp mobile_app_version platform_mobile billing_address_id:long ip_protocol
zip_archive_path gzip microphone file_name name last_run_name card_status order_number account_id
tax_amount:decimal license_key driver_id routing_table race_id sin_value:float server_address
warehouse_address support_email jdbc_driver_name sales_by_email:decimal total_emails:int
font_family_name table_full_name last_email_date:date first_name_length:int has_phone vip latitude
email_client app_display_name clinic_address store_address_latitude:double employee_name_id
email_digest email_invoices passport_fee ssn_verified ssn_length first_name_attribute voicemail
customer_email_preferences customer_address_sk bounced_emails:long phones:int address_of_store
plan_nickname suppress_internal_email__c isprimaryemailaddress race_name social_insurance_programs
"""


def judged(entry):
    name, _, kind = entry.partition(":")
    return personal_kind(name, kind or "string")


@pytest.mark.parametrize("entry", PERSONAL.split())
def test_personal(entry):
    assert judged(entry)


@pytest.mark.parametrize("entry", [*IMPERSONAL.split(), "", "2024", "id" * 5000])
def test_impersonal(entry):
    assert judged(entry) is None


def test_settings_add_and_exempt_words():
    text = contract(
        "model: {fields: [{name: buyerLoyaltyCode, type: a}, {name: desk_fax, type: a}]}"
    )
    extra, exempt = frozenset({"loyalty_code"}), frozenset({"desk"})
    assert codes(text) == ["PII-001"]
    assert codes(text, extra_pii_words=extra) == ["PII-001", "PII-001"]
    assert codes(text, exempt_pii_words=exempt) == []
