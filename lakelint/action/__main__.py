from lakelint.action.main import main

raise SystemExit(main())
