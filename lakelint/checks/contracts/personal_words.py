"""The vocabulary of PII-001. A phrase is written with its words joined by underscores."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _by_phrase(kinds: dict[str, str]) -> dict[str, str]:
    return {phrase: kind for kind, phrases in kinds.items() for phrase in phrases.split()}


ABBREVIATIONS = {
    spelling: word
    for word, spellings in {
        "account": "acct acc acnt",
        "address": "addrs addr adr adrs adress",
        "administrator": "admin",
        "birth": "brth bth",
        "card": "crd",
        "code": "cd",
        "customer": "cust cstmr",
        "date": "dt dte",
        "description": "desc descr",
        "driver": "drivers driving",
        "email": "eml emailid",
        "ethnicity": "ethnicities ethncty",
        "employee": "emp empl",
        "emergency": "emerg emrg",
        "expiry": "exp expiration",
        "first": "frst fst",
        "gender": "gndr",
        "id": "identifier identification identity ident ids",
        "initial": "init",
        "last": "lst",
        "latitude": "lat",
        "licence": "license lic",
        "longitude": "lng lon",
        "manager": "mgr",
        "member": "mbr",
        "mobile": "mob mobl",
        "name": "nm nme",
        "number": "no nr num nbr",
        "passport": "ppt pport",
        "patient": "pat",
        "person": "persn prsn",
        "phone": "ph telephone tel phn handphone phne",
        "registration": "reg regn",
        "representative": "rep",
    }.items()
    for spelling in spellings.split()
}

# Personal whoever they belong to.
ALWAYS = _by_phrase(
    {
        "a person's name": """first_name last_name middle_name given_name maiden_name birth_name
            surname forename fname lname mname middle_initial christian_name name_first name_last
            name_middle name_given name_family name_on_card card_holder cardholder account_holder
            next_of_kin emergency_contact name_at_birth surname_at_birth second_name sur_name
            billing_name shipping_name bill_to_name ship_to_name billing_address_name
            shipping_address_name user_principal_name f_name l_name""",
        "a birth date": """dob birth_date date_of_birth birthday birth_day date_birth born_on
            born_at birth_year year_of_birth yob birth_month bday date_of_death death_date bdate
            birth_time birth_timestamp birth_ts birth_datetime dob_year dob_month deceased_date""",
        "a birthplace": """place_of_birth birth_place birth_city city_of_birth country_of_birth
            birth_country birth_state state_of_birth birth_region region_of_birth birth_location""",
        "an identity number": """ssn social_security social_insurance national_insurance nino
            ni_number national_id citizen_id resident_id government_id govt_id gov_id personal_id
            personal_number id_card passport taxpayer_id taxpayer_number tax_file_number itin
            driver_licence dl_number aadhaar aadhar cpf curp dni nie nric pesel bsn personnummer
            codice_fiscale sin_number tfn pps_number ppsn voter_id voter_registration visa_number
            residence_permit work_permit_number green_card_number national_registration
            national_number birth_certificate emirates_id tax_reference tax_payer_id hkid
            military_id state_id_number id_document_number alien_number personal_code nin
            passport_expiry""",
        "a vehicle's registration": """licence_plate number_plate plate_number registration_plate
            vehicle_registration vehicle_plate""",
        "bank or card details": """iban bban bank_account bank_details credit_card debit_card
            payment_card card_number cc_number ccn card_pan pan_number cvv cvc ccv
            card_security_code card_verification card_expiry cc_expiry card_pin card_last_four
            cc_last_four card_last cc_last checking_account savings_account
            primary_account_number""",
        "health data": """medical_record mrn nhs_number medicare_number medicare_id medicaid_number
            medicaid_id health_insurance health_card medical_history medical_condition
            health_condition blood_type blood_group disability disability_status hiv_status
            pregnancy_status insurance_member_id health_record medical_notes clinical_notes
            medical_diagnosis health_plan_id""",
        "biometric data": """biometric biometrics biometric_hash biometric_template face_embedding
            face_template face_image face_photo face_scan face_encoding faceprint voiceprint
            voice_print iris_scan retina_scan fingerprint_template fingerprint_scan
            fingerprint_image dna_profile dna_sequence selfie facial_image facial_template
            signature_image passport_photo""",
        "a protected characteristic": """ethnicity ethnic racial_origin religion pronoun
            religious_belief religious_affiliation sexual_orientation political_affiliation
            political_opinion gender_id marital_status criminal_record union_membership
            veteran_status""",
        "a device identifier": """imei imsi iccid idfa idfv gaid aaid adid advertising_id android_id
            device_fingerprint browser_fingerprint device_mac""",
        "a network address": "forwarded_for",
        "a personal account": """twitter_handle instagram_handle skype_id linkedin_url
            linkedin_profile""",
        "a phone number": "msisdn",
    }
)

# Personal unless the name says that they belong to a thing.
UNLESS_OF_A_THING = _by_phrase(
    {
        "a person's name": """full_name family_name legal_name preferred_name real_name nickname
            nick_name former_name formatted_name""",
        "an email address": "email e_mail email_address mail_address",
        "a phone number": """phone phone_number cellphone cell_phone landline fax whatsapp
            mobile_number cell_number contact_number sms_number
            work_cell parent_cell caller_id callback_number""",
        "a postal address": """address street house_number apartment_number flat_number postcode
            post_code postal_code zip zipcode po_box street_name place_of_residence
            address_line street_address""",
        "a network address": "ip ipv ip_address mac_address",
        "an identity number": "tax_id tax_number licence_number",
        "bank or card details": "account_number routing_number sort_code bank_routing aba_routing",
        "a protected characteristic": "gender nationality citizenship",
    }
)

# Personal on their own, or right after a word for a person.
ALONE_OR_OF_A_PERSON = _by_phrase(
    {
        "a phone number": "mobile",
        "an email address": "mail",
        "an identity number": "tin sin id_number",
        "bank or card details": "pan",
        "a protected characteristic": "sex race",
        "health data": "diagnosis allergies medication",
    }
)

# Personal only right after a word for a person.
OF_A_PERSON = _by_phrase(
    {
        "a person's name": "name initials signature",
        "a person's age": "age",
        "a person's picture": "photo picture fingerprint",
        "a phone number": "cell",
        "a person's location": "latitude longitude coordinates geolocation gps",
    }
)

PEOPLE = _words(
    """accountant administrator adviser advisor analyst applicant approver assignee assistant
    associate athlete attendee author beneficiary borrower buyer caller candidate cardholder
    caregiver cashier ceo child citizen claimant clerk client clinician coach colleague commenter
    committer complainant consultant contact contractor coordinator cosigner counsellor counselor
    courier creator csm customer defendant dentist dependant dependent director doctor donor driver
    employee engineer enrollee evaluator executive father friend grandparent guarantor guardian
    guest holder husband individual inmate inspector instructor insured interviewee interviewer
    invitee inviter kin landlord lead leader learner legal lessee manager member mother nok nominee
    nurse observer occupant officer organiser organizer owner participant passenger patient payee
    payer person personal pharmacist physician plaintiff player policyholder practitioner prescriber
    presenter president principal prospect pupil purchaser receiver recipient recommender recruiter
    referee registrant renter reporter representative requester requestor resident respondent
    reviewer rider salesperson sender shareholder shopper sibling signatory signee signer speaker
    spouse staff student submitter subscriber supervisor surgeon teacher teammate technician
    therapist trainee trainer trait traveler traveller trustee tutor user victim visitor volunteer
    voter wife witness worker"""
)
# These may stand between a person and the noun: author_display_name.
STYLES = _words("display printed screen preferred short")
# Where a person lives, which is as telling as the person.
HOMES = _words("home residence residential")

THINGS = _words(
    """airport api app application balancer bank base bind blockchain branch brand broadcast broker
    bucket building bus business campaign carrier category check class clinic cluster column company
    config contract corporate country cpu currency database dataset department depot device district
    dns endpoint entity facility factory field file font gateway gl helpdesk hospital host hotel hq
    hub ledger listen load loopback memory merchant metric model multicast network node noreply
    office org organisation organization package plan plant pod practice price printer product
    project proxy register repo repository restaurant router schema school sensor server
    service shop site software station store subnet supplier support table team token vendor venue
    virtual warehouse web website word"""
)

# After the noun, these still mean the value itself: phone_number, email_raw, address_line_2.
SAME_VALUE = _words(
    """alt alternate array at backup bcc billing cc cell city clean cleaned code current data date
    day daytime description details digits display e encoded encrypted evening ext extension
    formatted former four from full home id info intl json key label last line list local lower
    lowercase main masked mobile new normalised normalized number old one original other personal
    plain plaintext plus prev previous primary private raw reply secondary shipping std str string
    suffix text three to two txt unmasked uri utc v val value work"""
)
# With these nouns, an id or a key points at a row, and a time is that of an event.
REFERRED_TO = _words(
    """address bank_account credit_card debit_card e_mail email email_address fax mail name
    payment_card phone phone_number race street whatsapp"""
)
POINTERS = _words("id key code fk pk sk guid uuid sid ref")
MOMENTS = _words("at date utc")

# After a noun, these are what the name is about: phone_type, ssn_length, first_name_attribute.
ATTRIBUTES = _words(
    """accuracy action activity alert amount answer area attempt attribute band bank batch behavior
    body bonus book bounce bracket call capture category change channel click col collection
    confidence confirm confirmation consent content cost count country county decline default digest
    direction discount domain duration error event exist expiry fee filter flag flg form format
    frequency gap group hash history ind index indicator input interval issue issuer job kind lang
    language layout length level limit link locale lookup mapping match md message method mix mode
    name note notification offer opt optin option optout order override pattern permission
    placeholder policy pool pref preference prefix premium present priority promo prompt protocol
    provider province quality question range rank rate ratio reason refusal regex region reminder
    report request requirement restriction result risk role rule scheme score search segment sent
    setting sha size source specific state status style subject subscribe subscription sync system
    tag tax template test time timestamp timezone total ts type unknown unsubscribe update url usage
    validation verification verify version visibility visible zone"""
)
# A characteristic is itself a category, so after one these still mean the value: gender_type.
CATEGORY_WORDS = _words("category group name status type")
# Nouns that also start the names of other things, too many to list: email_digest, passport_fee.
TOPICS = _words(
    """account_holder address bank_account bank_details biometric biometrics birthday card_holder
    card_last card_verification cardholder cc_last cell_phone cellphone checking_account citizenship
    cpf credit_card debit_card disability dni driver_licence e_mail email emergency_contact ethnic
    fax gender health_card health_insurance id_card ip ipv landline medical_record
    national_insurance next_of_kin nie nin passport payment_card phone savings_account selfie
    social_insurance social_security street voter_registration whatsapp zip"""
)
# Before a noun, these name a person, as `approved_by` does.
ACTORS = (("sent", "by"), ("sold", "to"), ("report", "to"), ("paid", "by"), ("paid", "to"))

# After these, the noun says how something else is grouped or sent: sales_by_email.
PREPOSITIONS = _words("by per via")

# A name that starts so is a flag or a statistic.
NOT_A_VALUE = _words(
    """allow average avg can cnt count disable distinct enable exclude has have hide include invalid
    is isdefault max mean median min missing n need needs notify number pct percent receive receives
    require requires resend send should show skip sum suppress total use valid was"""
)

# Things that say which kind of the noun it is, and not whose: a business email is still a person's.
NOT_OWNERS = {
    **dict.fromkeys(("email", "phone", "phone_number", "fax"), _words("business corporate office")),
    **dict.fromkeys(("ip", "ip_address", "mac_address"), _words("device")),
    **dict.fromkeys(("account_number", "routing_number", "sort_code"), _words("bank branch")),
}
# After the noun, these are not its owner: email_client.
ALSO_PROGRAMS = _words("client driver worker")
# After these, a driver, client or worker is a program.
SOFTWARE = _words("api app browser cluster database db http jdbc kafka oauth odbc package spark")
