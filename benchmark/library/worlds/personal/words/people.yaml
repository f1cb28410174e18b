# No name here is also a month, a colour or an everyday word, because checks look for names in free text.
origins:
  - nationality: Portuguese
    country: Portugal
    cities: {Lisbon: Europe/Lisbon, Porto: Europe/Lisbon}
    Female: [Inês, Beatriz, Leonor, Mafalda, Catarina, Sofia]
    Male: [João, Tiago, Gonçalo, Duarte, Rui, Daniel]
    last: [Carvalho, Simões, Magalhães, Teixeira, Antunes, Figueiredo, Loureiro, Brandão, Pacheco, Valente]
  - nationality: Japanese
    country: Japan
    cities: {Osaka: Asia/Tokyo, Sapporo: Asia/Tokyo}
    Female: [Haruka, Yui, Sakura, Naomi, Chiyo, Emi]
    Male: [Ren, Daichi, Sōta, Kenji, Takumi, Hiroshi]
    last: [Tanaka, Kobayashi, Inoue, Shimizu, Hayashi, Morita, Fujii, Endō, Ueda, Nakagawa]
  - nationality: Nigerian
    country: Nigeria
    cities: {Lagos: Africa/Lagos, Abuja: Africa/Lagos}
    Female: [Adaeze, Folake, Ngozi, Amina, Yetunde, Naomi]
    Male: [Chinedu, Tunde, Emeka, Ibrahim, Femi, Samuel]
    last: [Okafor, Adeyemi, Balogun, Nwosu, Eze, Lawal, Obi, Afolabi, Danjuma, Okonkwo]
  - nationality: Polish
    country: Poland
    cities: {Kraków: Europe/Warsaw, Gdańsk: Europe/Warsaw}
    Female: [Zofia, Agnieszka, Kasia, Marta, Weronika, Hanna]
    Male: [Tomasz, Piotr, Kacper, Bartek, Marek, Szymon]
    last: [Wójcik, Nowak, Mazur, Krawczyk, Zając, Sikora, Pawlak, Dudek, Wróbel, Stępień]
  - nationality: Indian
    country: India
    cities: {Pune: Asia/Kolkata, Kochi: Asia/Kolkata}
    Female: [Priya, Ananya, Meera, Kavya, Divya, Maya]
    Male: [Arjun, Rohan, Vikram, Nikhil, Sanjay, Imran]
    last: [Nair, Deshpande, Iyer, Banerjee, Kulkarni, Menon, Chopra, Reddy, Joshi, Qureshi]
  - nationality: Mexican
    country: Mexico
    cities: {Guadalajara: America/Mexico_City, Oaxaca: America/Mexico_City}
    Female: [Ximena, Lucía, Renata, Marisol, Camila, Valeria]
    Male: [Andrés, Mateo, Joaquín, Emilio, Raúl, Daniel]
    last: [Hernández, Ibáñez, Quintero, Salazar, Núñez, Villalobos, Ochoa, Beltrán, Zamora, Cárdenas]
  - nationality: French
    country: France
    cities: {Nantes: Europe/Paris, Lille: Europe/Paris}
    Female: [Élodie, Chloé, Margaux, Anaïs, Léa, Camille]
    Male: [Théo, Benoît, Rémi, Gaspard, Étienne, Samuel]
    last: [Moreau, Lefèvre, Girard, Chevalier, Rousseau, Béranger, Marchand, Dufour, Perrin, Lemaître]
  - nationality: Swedish
    country: Sweden
    cities: {Malmö: Europe/Stockholm, Umeå: Europe/Stockholm}
    Female: [Åsa, Linnéa, Freja, Ingrid, Ebba, Hanna]
    Male: [Björn, Oskar, Nils, Henrik, Elias, Gustav]
    last: [Lindgren, Sjöberg, Åkesson, Nyström, Holmqvist, Ekdahl, Forsberg, Sandell, Wikström, Dahlin]
  - nationality: Turkish
    country: Türkiye
    cities: {Izmir: Europe/Istanbul, Ankara: Europe/Istanbul}
    Female: [Elif, Zeynep, Defne, Selin, Gül, Leyla]
    Male: [Emre, Kerem, Ömer, Burak, Mert, Ibrahim]
    last: [Demir, Öztürk, Şahin, Çelik, Aksoy, Koç, Arslan, Güneş, Polat, Erdem]
  - nationality: Canadian
    country: Canada
    cities: {Toronto: America/Toronto, Vancouver: America/Vancouver}
    Female: [Megan, Claire, Abigail, Nora, Tessa, Maya]
    Male: [Owen, Liam, Graham, Callum, Nathan, Elias]
    last: [MacLeod, Tremblay, Whitaker, Gallagher, Sinclair, O'Neill, Prescott, Bouchard, Ellison, Thornton]
  - nationality: Vietnamese
    country: Vietnam
    cities: {Hanoi: Asia/Ho_Chi_Minh, Da Nang: Asia/Ho_Chi_Minh}
    Female: [Linh, Thảo, Ngọc, Quỳnh, Trang, Hạnh]
    Male: [Minh, Khoa, Tuấn, Quang, Huy, Phúc]
    last: [Nguyễn, Trần, Phạm, Hoàng, Huỳnh, Võ, Bùi, Dương, Trịnh, Lương]
  - nationality: Australian
    country: Australia
    cities: {Brisbane: Australia/Brisbane, Hobart: Australia/Hobart}
    Female: [Matilda, Zoë, Imogen, Bronwyn, Phoebe, Claire]
    Male: [Lachlan, Angus, Hamish, Declan, Toby, Owen]
    last: [Papadakis, Hargreaves, Donnelly, Kowalczyk, Ashworth, Pemberton, Rinaldi, McAllister, Tierney, Lockhart]

# `local` is the chance of living in the user's town. `groups` are the circle's group conversations.
circles:
  family:
    share: 1
    local: 0.5
    ages: [19, 78]
    about: ["My cousin[| on Mum's side| on Dad's side].", "Family; [never misses a birthday|hosts the big dinners|keeps the photo albums]."]
    groups: [Family, Cousins, Sunday lunch]
  work:
    share: 3
    local: 0.7
    ages: [24, 62]
    about: ["Colleague at {employer}[|, on the third floor|, joined last year|, in early most days].", "Works with me at {employer}[| on {project}]."]
    groups: [Office kitchen, Project updates, Lunch crew, Release room]
  friends:
    share: 3
    local: 0.6
    ages: [22, 58]
    about: ["Friend from [university|school|my first job|an evening class|a summer abroad].", "[Old flatmate|Friend of a friend|Met on a night train]; [loves|collects|writes about] [maps|jazz records|old cameras|science fiction|houseplants]."]
    groups: [The usual suspects, Film night, Weekend plans, Old flatmates]
  club:
    share: 2
    local: 1
    ages: [18, 70]
    about: ["From the {club} club[|; has the key to the store|; organises the outings|; joined in the spring]."]
    groups: [Club notices, Club committee]
  neighbours:
    share: 1
    local: 1
    ages: [26, 84]
    about: ["Neighbour[| across the road| with the allotment| who takes in parcels| with the two spaniels]."]
    groups: [Our street, Allotment holders]

office_jobs: [Data analyst, Product manager, Software engineer, Designer, Account manager, Technical writer, Recruiter, Finance officer, Support lead]
jobs: [Nurse, Teacher, Architect, Chef, Librarian, Pharmacist, Journalist, Carpenter, Translator, Bus driver, Geologist, Illustrator, Physiotherapist, Solicitor, Baker, Sound engineer, Social worker, Surveyor]
mail_domains: [example.com, example.org, example.net, post.example, inbox.example]
area_codes: [202, 206, 212, 303, 312, 404, 415, 503, 512, 617, 702, 808]
