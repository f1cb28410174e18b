# What noise brings in. It shares no name, place or product with the worlds or with any family.
first_names: [Barnaby, Clementine, Dorothea, Ezekiel, Fitzgerald, Gwendolyn, Horatio, Isolde, Jethro, Lavinia, Mortimer, Octavia, Peregrine, Rosalind, Thaddeus, Winifred]
last_names: [Applewhite, Birtwistle, Crumpsall, Dankworth, Entwistle, Fothergill, Gristwood, Hollyoake, Inchbald, Jellicoe, Kettleby, Loveridge]
senders: [digest@starwatchers.example, club@stampcorner.example, post@fossilhunt.example, hello@puzzlepost.example, bulletin@tramfans.example, team@mushroomlog.example]
subject: "[Bulletin|Digest|Notes|Round-up|Dispatch]: [comets|perforations|ammonites|anagrams|trolley poles|chanterelles|meteorites|semaphore]"
text: "[Readers have written in about|Our forum has been arguing over|A long thread this month covers] [a faint smudge near Orion|a misprinted airmail issue|a trilobite in a quarry wall|a cryptic clue with two solutions|a restored depot turntable]. [The pictures are on our site|Opinion remains divided|More in the next bulletin]. No reply is needed."
groups: [Stargazers, Stamp corner, Fossil hunters, Tram spotters, Puzzle circle, Fungus forum, Morse practice, Origami swap]
lines:
  - "[Clear skies over the moor|Too much cloud here], [saw Saturn for a moment|packed the telescope away]."
  - "[Found|Swapped|Catalogued] a [lovely|chipped|very odd] [ammonite|first-day cover|enamel badge]."
  - "[Posted|Uploaded] [my sketches|the scans|a recording] to the forum."
  - "[Fascinating|Never seen one like it|Well spotted|That is a rare one]."
districts: [Far Outwood, Nether Scaleby, Upper Thrumby, Little Gidding Moor]
buildings: [Bracken, Curlew, Dipper, Gorse, Heather, Lapwing, Merlin, Peat, Snipe, Tarn]
building_kinds: [Cottage, Barn, Bothy, Croft]
brands: [Zephyrine, Quixel, Obbly, Wexmoor, Yarrowby]
goods: [Stamp tongs, Rock hammer, Star atlas, Morse key, Origami paper, Specimen jar, Model tram, Spore loupe]
