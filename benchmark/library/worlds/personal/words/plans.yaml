# What each circle does together. One plan leaves an event, and often an e-mail, a chat and a file about it.
# `hours` is the earliest and latest start. Slots: {day} {time} {place} {title} {project} {club} {me} {host}.
work:
  - title: "{project} [planning|roadmap review|kick-off]"
    tag: Work
    days: weekday
    hours: [9, 15]
    minutes: [60, 90]
    places: [Room Aspen, Room Birch, Video call]
    mail: "I have put {title} in for {day} at {time} ({place}). [Please bring your estimates|Have a look at the open risks first|We need to agree what to drop], [because the dates are tight|as finance wants numbers this month|so that we can finish on time]."
    chat: ["[Is there an agenda|Do we need slides] for {title}?", "[Just the three open questions|A page of notes is plenty|I'll share something the day before].", "[Good, that helps|Fine by me]."]
    note: "[Scope agreed, with the import left for later|The launch slips by a sprint|Two risks remain: staffing and the supplier].\n[{host} writes up the estimates|{host} talks to finance|{host} updates the roadmap]."
  - title: "[Design review|Demo|Retrospective]: {project}"
    tag: Work
    days: weekday
    hours: [10, 16]
    minutes: [45, 60]
    places: [Room Cedar, The studio, Video call]
    mail: "We are on for {day}, {time}, {place}. [The new screens are nearly there|The prototype finally runs end to end|There is a lot to go through], and [I would value a blunt opinion|support has sent a list of complaints|I'd like to keep it short]."
    chat: ["[The build for {project} is green again|{project} is looking much better today].", "[What was it in the end?|Nice work. What changed?]", "[A stale cache, of course|One missing index|We removed half of the settings]."]
    note: "[People liked the simpler first screen|Search is still too slow|The error messages confuse everyone].\n[Try again with real data|Ask two customers|Measure before changing anything]."
  - title: "[One-to-one|Catch-up|Mentoring] with {host}"
    tag: Work
    days: weekday
    hours: [9, 16]
    minutes: [30, 45]
    guests: 1
    places: [Room Aspen, The canteen, Video call]
    mail: "Does {day} at {time} still suit? I would like to talk about [goals for the half year|the training budget|how {project} is going|handing over the on-call rota]. [Nothing alarming|No need to prepare]."
    chat: ["[Running five minutes behind|Shall we walk instead of sitting] on {day}?", "[No problem|Happy to]."]
  - title: "[Customer call|Supplier meeting|Quarterly numbers|Hiring panel]"
    tag: Work
    days: weekday
    hours: [9, 16]
    minutes: [30, 60]
    places: [The boardroom, Video call]
    mail: "{title} is confirmed for {day} at {time}. [I will open, and you take the questions|The papers are in the shared folder|They have asked for a written summary afterwards]. [Last time it ran over, so let us be strict|Shout if that is a problem]."
    chat: ["[Who is taking notes|Have you read the papers] for {day}?", "[I can do it|Halfway through them|Ask me tomorrow].", "[Thanks|You're a star]."]
    note: "[They want a shorter contract|Costs are up on last quarter|Strong on detail, less so on planning].\n[Follow up in two weeks|No decision yet]."
friends:
  - title: "[Dinner|Supper|Tapas] at {place}"
    tag: Social
    days: any
    hours: [18, 20]
    minutes: [90, 120]
    places: [The Copper Pot, Casa Amaro, Little Saigon, The Fig Tree]
    mail: "I got us a table at {place} on {day} at {time}. [They have changed the menu|It is loud but the food is worth it|They only hold it for ten minutes], [so come hungry|and I owe you for last time|so no working late]."
    chat: ["[Still on for|Looking forward to] {place} on {day}[?|!]", "[Wouldn't miss it|Yes! I've been thinking about the dumplings all week|Yes, straight from the office].", "[See you there|I'll grab the corner table]."]
  - title: "[Cinema|Comedy night|Jazz evening|Pub quiz]"
    tag: Social
    days: any
    hours: [19, 20]
    minutes: [120, 150]
    places: [The Regal, The Cellar Bar, The Anchor]
    mail: "{title} at {place}, {day}, {time}. [The reviews are mixed, which is usually a good sign|I went last month and laughed all the way home|We can get chips afterwards]. [Are you in?|Say you will come.]"
    chat: ["{title} on {day}, [who's in|any takers]?", "[Count me in|Go on then|Only if I can sit on the aisle].", "[Doors open a bit before|Meet outside] {time}."]
  - title: "[Coffee|Brunch|Walk] with {host}"
    tag: Social
    days: weekend
    hours: [9, 12]
    minutes: [60, 90]
    guests: 1
    places: [Bean There, The Boathouse Café, Riverside Park]
    mail: "It has been far too long. [I have news about the job|I am back from my travels with too many photos|I finally finished that novel you lent me]. How about {place} on {day} at {time}?"
    chat: ["[Free on|Are you around on] {day}? {place}?", "[Yes please|I am, from] {time}.", "[Lovely|It's in the diary]."]
  - title: "[Gallery visit|Flea market|Coast walk|Board games]"
    tag: Leisure
    days: weekend
    hours: [10, 15]
    minutes: [120, 180]
    places: [The Corn Exchange, Harbour steps, Town Hall Square]
    mail: "The plan for {day}: meet at {place} at {time}. [The forecast is doubtful, so bring a coat|I will bring a flask|We can decide about lunch on the way]."
    chat: ["[What's the weather doing|Any change of plan] on {day}?", "[Grey but dry|None, same place as ever].", "[That'll do|Good]."]
family:
  - title: "[Family lunch|Birthday tea|Sunday roast]"
    tag: Family
    days: weekend
    hours: [12, 15]
    minutes: [120, 180]
    places: [The old house, The Fig Tree, Riverside Park]
    mail: "We are all meeting on {day} at {time} ({place}). [Could you bring a pudding?|Do not bring anything, there is far too much already.|The little ones have made a banner.] [Everyone is asking after you|It will be good to have a full table]."
    chat: ["[Who's bringing what|Does anyone need a lift] on {day}?", "[I'll do a salad|I'm coming by train|I have the folding chairs].", "[Perfect|Don't be late this time]."]
    note: "[Lemon tart: three lemons, four eggs, more sugar than seems right|Soup: roast the tomatoes first|Flatbread: rest the dough for an hour].\nFrom {host}."
  - title: "Call with {host}"
    tag: Family
    days: any
    hours: [17, 20]
    minutes: [30, 45]
    guests: 1
    places: [Phone, Video call]
    mail: "Shall we speak on {day} at {time}? [I want to hear about work|I have been sorting the old photographs and need help with the names|The garden has got completely out of hand]."
    chat: ["[Can I ring you|Time for a chat] on {day}?", "[Of course, after|Yes, from] {time}."]
club:
  - title: "[Training|Practice|Beginners' session] ({club})"
    tag: Sport
    days: any
    hours: [17, 19]
    minutes: [60, 90]
    places: [The clubhouse, Sports centre, North field]
    mail: "This week's {club} session is on {day} at {time}, meeting at {place}. [We will work on technique|Expect intervals|It will be a gentle one after the weekend]. [Bring water|New faces are welcome]."
    chat: ["[Who's coming|How many are we] on {day}?", "[Me, if my knee behaves|I'll be there|I'm in, but slowly].", "[That makes enough|Warm-up is at {time} sharp]."]
  - title: "[Club committee|Kit check|Season planning]"
    tag: Sport
    days: weekday
    hours: [18, 19]
    minutes: [60]
    places: [The clubhouse, The Anchor]
    mail: "{title} is on {day} at {time}, at {place}. On the list: [the leaking roof|next season's fixtures|new members], and [the insurance renewal|who looks after the website|the summer social]."
    chat: ["[Anything to add to the list|Any apologies] for {day}?", "[The showers, again|Nothing from me]."]
    note: "[Subscriptions stay as they are|The store needs a new lock|Two more coaches are needed].\n{host} will [ask for prices|write to the council|draft a notice]."
neighbours:
  - title: "[Residents' meeting|Street clean-up|Seed swap]"
    tag: Home
    days: weekend
    hours: [10, 16]
    minutes: [60, 90]
    places: [Community hall, The green, The allotments]
    mail: "A reminder that {title} is on {day} at {time} ({place}). [The council is sending someone about the parking|Gloves and bags are provided|There will be cake]."
    chat: ["[Are the bins going out tonight|Has anyone seen a grey cat|Is your water pressure low too]?", "[I think so|Yes, this morning|Not that I've noticed].", "[Thanks. See you on {day}|We can bring it up on {day}]."]
alone:
  - title: "[Haircut|Eye test|Physio|Check-up]"
    tag: Personal
    days: weekday
    hours: [8, 17]
    minutes: [30, 45]
    places: [High Street, Market Arcade]
  - title: "[Swim|Gym|Long run|Spanish lesson]"
    tag: Personal
    days: any
    hours: [7, 18]
    minutes: [45, 60]
    places: [Sports centre, Riverside Park, Home]
  - title: "[Focus time|Write the {project} report|Clear the backlog]"
    tag: Work
    days: weekday
    hours: [9, 15]
    minutes: [90, 120]
    places: [Desk, Home]
