greeting: "[Hi {to},|Hello {to},|Dear {to},|{to},]"
closing: "[Best,|Thanks,|See you,|Cheers,|All the best,]"
postscript: "[||||\n\nPS Sorry for the slow answer last week.|\n\nPS I still have your umbrella.|\n\nSent from my phone]"
acceptance: "[That suits me|Thanks for arranging it|Good plan|Yes, count me in]. [I have put it in my calendar|I will be there at {time}|See you on {day}]."
small_talk:
  - ["[How did it go|How was the trip|How's the new place]?", "[Better than I feared|Exhausting, but good|I'll tell you properly when I see you].", "[Glad to hear it|I want the whole story]."]
  - ["[Have you read|Did you ever finish] [that lighthouse novel|the book about salt|the one I lent you]?", "[Nearly. No spoilers|Twice|It's on the pile].", "[The ending is worth it|No hurry]."]
  - ["[What was that podcast|Which recipe was it|What was the film] you mentioned?", "[I'll dig out the name|The one with the long title. I'll look].", "[Ta|No rush]."]
  - ["[This rain!|What a morning.|The trains are a mess again.]", "[Tell me about it|I gave up and walked|I'm staying in].", "[Wise|Roll on the weekend]."]
  - ["[Thanks again for yesterday|That was fun|Good to see you].", "[Any time|We should do it more often]."]
  - ["[Just saw a heron on the canal|The bakery has reopened|They've finally fixed the bridge].", "[About time|Ha, brilliant|I must go and look]."]
circulars:
  - sender: news@longread.example
    subject: "[This week's long read|Weekend reading]: [the last lighthouse keepers|how maps lie|a history of the tin can|why bridges hum]"
    text: "[Our writer spent a winter finding out|It began with a letter from a reader|The answer is stranger than you would think]. Also in this issue: [a defence of slow trains|the return of the night market|what bees know about geometry], [letters|a short story|the crossword], and [five books for a wet afternoon|a walk along a buried river]. You get this because you subscribed."
  - sender: notices@townlibrary.example
    subject: "[News from the library|Your library account|A note from the library]"
    text: "Dear {me}, [the title that you reserved is at the front desk for seven days|one of your loans is due back next week, and can be renewed online|the local history room has reopened, with longer hours]. [We are open until eight on Thursdays|The returns box is by the side door]."
  - sender: service@clearwater.example
    subject: "[Your water account|An update from Clearwater|Service notice]"
    text: "Dear {me}, [thank you for your reading, which matches our estimate|we will be flushing the mains overnight, and the water may look cloudy|your statement is in your online account]. [You do not need to do anything|There is nothing to pay now]."
  - sender: people@{work_domain}
    subject: "[Staff news|From the people team|Around the office]"
    text: "Hello all, [please book your leave early this year|the second-floor kitchen is closed for repainting|three colleagues join us this month]. [Badges must be worn in the building|The cycle scheme is open again|Thank you to everyone who answered the survey]. {employer}"
  - sender: hello@greenbox.example
    subject: "[In your vegetable box|This week from the farm]: [leeks|beetroot|early beans|squash]"
    text: "[The wet spell has slowed the lettuces|The new polytunnel is up at last|The hens are laying again]. [Try roasting everything with cumin|Soup is the answer|The tops are good in a pesto]. Please leave last week's box out for the driver."
documents:
  Documents/Home/wifi.txt: "Network: {last}-home\nThe password is on the back of the router."
  Documents/Home/to-do.txt: "[Bleed the radiators|Oil the gate]\n[Return library books|Find the spare key]\n[Sort the loft|Descale the coffee machine]"
  Documents/Personal/reading-list.txt: "[A history of salt|The lighthouse novel]\n[Something on bridges|That book about moss]\n[Poems, any|A field guide to clouds]"
  Documents/Personal/packing-list.txt: "Passport\nCharger\n[Walking boots|Swimming things]\n[Ear plugs|A paperback]"
  Documents/Work/about-me.txt: "{me} {last}\n{job} at {employer}\n[Best reached by chat|Best reached by e-mail]."
